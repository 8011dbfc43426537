package io.qwp.suites.cluster;

/** The last line of a run, and whether the run passed. */
record Outcome(String summary, boolean passed) {}
