name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: Lint and tests, on Flink 1.20 and 2
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # The last version is the default. The packaged client is also run on the first.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: |
            25
            17
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
      - run: QWP_TEST_OTHER_JDK=$JAVA_HOME_25_X64 .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: "**/target/surefire-reports"

  # A test that needs a setting or a feature that this server lacks skips itself.
  questdb:
    name: Check jar and integration tests against QuestDB ${{ matrix.version }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - version: 10.0.1
            commit-mode: nosync
          - version: 10.2.0
            commit-mode: adaptive
    env:
      IMAGE: questdb/questdb:${{ matrix.version }}
    services:
      # For the check jar. Its short idle timeout lets the check wait one out.
      questdb:
        image: questdb/questdb:${{ matrix.version }}
        ports:
          - 127.0.0.1:9000:9000
        env:
          QDB_TELEMETRY_ENABLED: "false"
          QDB_CAIRO_COMMIT_MODE: ${{ matrix.commit-mode }}
          QDB_HTTP_NET_CONNECTION_TIMEOUT: "10000"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: ./mvnw -B -ntp -Dquick -Dmaven.test.skip -pl qwp-client -am package
      - run: java -jar qwp-client/target/qwp-client-*-check.jar 'ws::addr=127.0.0.1:9000;'
      - if: ${{ !cancelled() }}
        run: >-
          ./mvnw -B -ntp --fail-at-end verify -Dquick "-Dqwp.test.server=docker:$IMAGE"
          "-Dtest=*ITCase" -Dsurefire.failIfNoSpecifiedTests=false
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reports-questdb-${{ matrix.version }}
          path: "**/target/surefire-reports"
