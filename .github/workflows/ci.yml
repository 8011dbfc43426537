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
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: "**/target/surefire-reports"

  # A test that needs a setting or a feature that this server lacks skips itself.
  questdb:
    name: Integration tests against QuestDB 10
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      IMAGE: questdb/questdb:10.0.0
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: >-
          ./mvnw -B -ntp --fail-at-end verify -Dquick "-Dqwp.test.server=docker:$IMAGE"
          "-Dtest=*ITCase" -Dsurefire.failIfNoSpecifiedTests=false
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reports-questdb
          path: "**/target/surefire-reports"
