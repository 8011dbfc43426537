/** Deadlines, retry backoff and daemon threads. */
@NullMarked
package io.qwp.client.internal.concurrent;

import org.jspecify.annotations.NullMarked;
