package io.qwp.client.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of {@code request_durable_ack}. A server grants all that is asked, or nothing. */
public enum DurableAck {
  /** Rows are acknowledged once committed, which need not mean that they are on disk. */
  OFF,
  /** Once on the server's disk. Needs QuestDB 10.2 with {@code cairo.commit.mode=adaptive}. */
  LOCAL,
  /** Once in the object store, which can take seconds. Needs QuestDB Enterprise. */
  REPLICATED,
  /** As {@link #REPLICATED}, from a server that grants {@link #LOCAL} too. */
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
