# Definitions shared by the pipeline and its child pipeline.
.ingot:
  tags: [ingot]
  before_script:
    - export REPOSITORY="$CI_REGISTRY_IMAGE"
    - REGISTRY_USER="$CI_REGISTRY_USER" REGISTRY_PASSWORD="$CI_REGISTRY_PASSWORD" sh ci/setup-ingot.sh "$PWD/.ingot"
    - export PATH="$PWD/.ingot/bin:$PATH" REGISTRY_AUTH_FILE="$PWD/.ingot/auth.json" DOCKER_CONFIG="$PWD/.ingot/docker"

.verify:
  extends: .ingot
  script:
    - >-
      COSIGN_PASSWORD="${RESULTS_KEY_PASSWORD-}" ingot verify "$IMAGE" --on "${ON:-container}" ${CHECKS:+--only=$CHECKS}
      --attach ${RESULTS_KEY:+--sign=env://RESULTS_KEY} --report report.xml
  # Exit code 3 means that the runner or the network is at fault, not the image.
  retry:
    max: 1
    exit_codes: 3
  artifacts:
    when: always
    reports:
      junit: report.xml
