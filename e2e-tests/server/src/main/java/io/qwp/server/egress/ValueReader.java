package io.qwp.server.egress;

import io.questdb.cairo.sql.Record;
import io.questdb.cairo.vm.MemoryCARWImpl;

/** Takes one column's value out of a row. */
interface ValueReader {
  /** Writes the value's wire bytes and returns true, or returns false if it is null. */
  boolean read(Record record, MemoryCARWImpl out);
}
