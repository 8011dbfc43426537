package io.qwp.client.codec.internal.messages;

import java.util.List;

/** A decoded ingress message, which defined the symbols from {@code deltaStart} on. */
public record IngressMessage(int flags, int deltaStart, int deltaCount, List<TableBlock> tables) {}
