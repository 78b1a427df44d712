# Copy this to .gitlab-ci.yml, and setup-ingot.sh and ingot-jobs.yml to ci/.
# For settings and runners, see Ingot's docs/guides/publishing.md.
include:
  - local: ci/ingot-jobs.yml

workflow:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

stages: [build, verify, publish]

variables:
  PROFILE: image.yaml

build:
  extends: .ingot
  stage: build
  script:
    - ingot build "$PROFILE" --push "$REPOSITORY/candidates" --cache-from "$REPOSITORY/candidates" >candidate.txt
    - ingot matrix "$PROFILE" >rows.json
    # GitLab cannot build a matrix from a job's output, so the rows become a child pipeline.
    - |
      jq --arg image "$(cat candidate.txt)" '
        {include: [{local: "ci/ingot-jobs.yml"}], variables: {IMAGE: $image}, content: {extends: ".verify"}}
        + (map("\(.vendor // "any")-\(.count)" as $runner | {
            key: $runner,
            value: {extends: ".verify", tags: [$runner], variables: {ON: "host", CHECKS: (.checks | join(","))}}
          }) | from_entries)
      ' rows.json >verify.yml
  artifacts:
    paths: [candidate.txt, verify.yml]

verify:
  stage: verify
  trigger:
    include:
      - artifact: verify.yml
        job: build
    strategy: depend

publish:
  extends: .ingot
  stage: publish
  resource_group: ingot-release
  # Scope RELEASE_KEY and its password to this environment, so that no other job gets them.
  environment: stable
  script:
    - >-
      COSIGN_PASSWORD="${RELEASE_KEY_PASSWORD-}" ingot publish "$(cat candidate.txt)" "$REPOSITORY" --tag stable
      ${RESULTS_PUBLIC_KEY:+--results-key=env://RESULTS_PUBLIC_KEY} ${RELEASE_KEY:+--sign=env://RELEASE_KEY}
