package io.qwp.client.table.lookup.internal;

import java.time.Instant;
import java.util.List;

/**
 * Asks for the newest row of a key at or before a time.
 *
 * @param key a Boolean, Number, String or Instant for each key column
 * @param askedAtNanos the {@link System#nanoTime()} from which its wait for the table is counted
 */
public record Probe(List<Object> key, Instant time, long askedAtNanos) {

  /** A probe that is asked now. */
  public Probe(List<Object> key, Instant time) {
    this(key, time, System.nanoTime());
  }
}
