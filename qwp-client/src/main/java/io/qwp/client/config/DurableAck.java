package io.qwp.client.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code request_durable_ack}. A server grants either everything that is requested or
 * nothing.
 */
public enum DurableAck {
  /** Rows are acknowledged when they are committed, which does not mean that they are on disk. */
  OFF,
  /**
   * Rows are acknowledged when they are on the server's disk. This needs QuestDB 10.2 with {@code
   * cairo.commit.mode=adaptive}.
   */
  LOCAL,
  /**
   * Rows are acknowledged when they are in the object store, which can take seconds. This needs
   * QuestDB Enterprise.
   */
  REPLICATED,
  /** The same as {@link #REPLICATED}, but the server must also grant {@link #LOCAL}. */
  LOCAL_AND_REPLICATED;

  static @Nullable DurableAck parse(String text) {
    return switch (text.toLowerCase(Locale.ROOT).replace(" ", "")) {
      case "off", "false" -> OFF;
      case "local" -> LOCAL;
      case "replicated", "on", "true" -> REPLICATED;
      case "local,replicated", "replicated,local", "local_and_replicated" -> LOCAL_AND_REPLICATED;
      default -> null;
    };
  }
}
