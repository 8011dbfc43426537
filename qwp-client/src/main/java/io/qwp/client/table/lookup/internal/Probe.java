package io.qwp.client.table.lookup.internal;

import java.time.Instant;
import java.util.List;

/**
 * A request for the newest row of a key at or before a time.
 *
 * @param key a Boolean, Number, String or Instant for each key column
 * @param askedAtNanos the {@link System#nanoTime()} at which the probe started waiting
 */
public record Probe(List<Object> key, Instant time, long askedAtNanos) {

  /** Creates a probe that starts waiting now. */
  public Probe(List<Object> key, Instant time) {
    this(key, time, System.nanoTime());
  }
}
