/** Lends senders and query sessions, and closes those that sit idle. */
@NullMarked
package io.qwp.client.pool.internal;

import org.jspecify.annotations.NullMarked;
