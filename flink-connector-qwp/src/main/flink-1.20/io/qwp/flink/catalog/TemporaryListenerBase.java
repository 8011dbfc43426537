package io.qwp.flink.catalog;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.TemporaryOperationListener;

/** Flink 1.20 has no temporary models, so there is nothing to add here. */
@Internal
public interface TemporaryListenerBase extends TemporaryOperationListener {}
