name: Set up Ingot
description: Installs Java, Ingot and cosign, and logs in to the registry.
inputs:
  cosign:
    description: Whether this job signs, or checks signatures.
    default: "false"
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: "17"
    - if: inputs.cosign == 'true'
      uses: sigstore/cosign-installer@v4.1.2
    - shell: bash
      env:
        REGISTRY_USER: ${{ github.actor }}
        REGISTRY_PASSWORD: ${{ github.token }}
      run: |
        sh ci/setup-ingot.sh "$RUNNER_TEMP/ingot"
        echo "$RUNNER_TEMP/ingot/bin" >>"$GITHUB_PATH"
        echo "REGISTRY_AUTH_FILE=$RUNNER_TEMP/ingot/auth.json" >>"$GITHUB_ENV"
        echo "DOCKER_CONFIG=$RUNNER_TEMP/ingot/docker" >>"$GITHUB_ENV"
