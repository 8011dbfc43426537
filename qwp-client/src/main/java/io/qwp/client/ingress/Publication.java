package io.qwp.client.ingress;

import java.util.concurrent.CompletableFuture;

/**
 * The two steps of one batch. Each future gives the sequence of its last frame, and may be ignored.
 *
 * @param published completes when the batch is in the replay queue or the journal
 * @param acknowledged completes when the server has acknowledged it; for deferred frames, that is
 *     with the commit or rollback that follows them
 */
public record Publication(
    CompletableFuture<Long> published, CompletableFuture<Long> acknowledged) {}
