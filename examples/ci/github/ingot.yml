# Copy this to .github/workflows/, the directory action/ to .github/actions/ingot/, and
# setup-ingot.sh and report.sh to ci/. For settings and runners, see Ingot's docs/guides/publishing.md.
name: Image

on:
  push:
    branches: [main]
  workflow_dispatch:

# Run one release at a time. Otherwise a slow run could move the tag back to an older image.
concurrency: ingot-release

permissions:
  contents: read
  packages: write

env:
  PROFILE: image.yaml
  REPOSITORY: ghcr.io/example/image # Must be lower case.
  INGOT_URL: ${{ vars.INGOT_URL }}
  INGOT_SHA256: ${{ vars.INGOT_SHA256 }}

jobs:
  build:
    runs-on: ubuntu-24.04
    outputs:
      image: ${{ steps.build.outputs.image }}
      rows: ${{ steps.build.outputs.rows }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/ingot
        with:
          cosign: ${{ vars.RESULTS_PUBLIC_KEY != '' }}
      - name: Build a candidate
        id: build
        run: |
          image=$(ingot build "$PROFILE" --push "$REPOSITORY-candidates" --cache-from "$REPOSITORY-candidates")
          rows=$(ingot matrix "$PROFILE")
          printf 'image=%s\nrows=%s\n' "$image" "$rows" >>"$GITHUB_OUTPUT"
      - name: Verify what needs no device
        env:
          IMAGE: ${{ steps.build.outputs.image }}
          RESULTS_KEY: ${{ secrets.RESULTS_KEY }}
          COSIGN_PASSWORD: ${{ secrets.RESULTS_KEY_PASSWORD }}
        run: >-
          ingot verify "$IMAGE" --attach ${RESULTS_KEY:+--sign=env://RESULTS_KEY}
          --report "$RUNNER_TEMP/report.json" --report "$RUNNER_TEMP/report.md"
      - if: ${{ !cancelled() }}
        run: sh ci/report.sh "$RUNNER_TEMP/report"

  hardware:
    name: ${{ matrix.count }} ${{ matrix.vendor }} (${{ join(matrix.checks, ', ') }})
    needs: build
    if: needs.build.outputs.rows != '[]'
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.build.outputs.rows) }}
    # For example gaudi-2. Give each runner one label for every card count that it can serve.
    runs-on: [self-hosted, "${{ matrix.vendor || 'any' }}-${{ matrix.count }}"]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/ingot
        with:
          cosign: ${{ vars.RESULTS_PUBLIC_KEY != '' }}
      - name: Verify on the hardware
        env:
          IMAGE: ${{ needs.build.outputs.image }}
          CHECKS: ${{ join(matrix.checks, ',') }}
          RESULTS_KEY: ${{ secrets.RESULTS_KEY }}
          COSIGN_PASSWORD: ${{ secrets.RESULTS_KEY_PASSWORD }}
        run: >-
          ingot verify "$IMAGE" --on host --only "$CHECKS" --attach ${RESULTS_KEY:+--sign=env://RESULTS_KEY}
          --report "$RUNNER_TEMP/report.json" --report "$RUNNER_TEMP/report.md"
      - if: ${{ !cancelled() }}
        run: sh ci/report.sh "$RUNNER_TEMP/report"

  publish:
    needs: [build, hardware]
    # Publish even if the hardware job was skipped because the profile has no hardware checks.
    if: ${{ !failure() && !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/ingot
        with:
          cosign: ${{ vars.RESULTS_PUBLIC_KEY != '' || vars.RELEASE_PUBLIC_KEY != '' }}
      - name: Publish behind the gate
        env:
          IMAGE: ${{ needs.build.outputs.image }}
          RESULTS_PUBLIC_KEY: ${{ vars.RESULTS_PUBLIC_KEY }}
          RELEASE_KEY: ${{ secrets.RELEASE_KEY }}
          COSIGN_PASSWORD: ${{ secrets.RELEASE_KEY_PASSWORD }}
        run: |
          published=$(ingot publish "$IMAGE" "$REPOSITORY" --tag stable \
            ${RESULTS_PUBLIC_KEY:+--results-key=env://RESULTS_PUBLIC_KEY} ${RELEASE_KEY:+--sign=env://RELEASE_KEY})
          echo "Published \`$published\` as stable." >>"$GITHUB_STEP_SUMMARY"
