package io.qwp.suites.client;

import java.util.List;

/**
 * The outcome of one part of the chaos run.
 *
 * @param summary its counts, in one line
 * @param faults each broken promise
 */
record Report(String summary, long acceptedRows, long rowsSetAside, List<String> faults) {}
