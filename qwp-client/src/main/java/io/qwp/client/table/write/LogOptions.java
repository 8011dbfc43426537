package io.qwp.client.table.write;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where transaction logs are kept.
 *
 * @param directory a path of the {@link LogStorage}; null keeps every log in its {@link
 *     PreparedLog}, and keeps no receipts
 * @param maxInlineBytes the largest log that a {@link PreparedLog} holds itself
 * @param ignoreMissing whether a log that is lost may be passed over
 */
public record LogOptions(@Nullable String directory, int maxInlineBytes, boolean ignoreMissing)
    implements Serializable {}
