package io.qwp.client.table.write.internal.log;

import io.qwp.client.table.write.internal.ledger.WriterId;

/** A transaction, by its log and its place in it. */
public record TransactionKey(WriterId writer, long sequence, int index) {}
