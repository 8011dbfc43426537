package io.qwp.client.table.write.internal;

import io.qwp.client.table.write.internal.ledger.WriterId;

/** A transaction, by its log and its place in it. */
record TransactionKey(WriterId writer, long sequence, int index) {}
