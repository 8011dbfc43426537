/** Runs queries: credit, cancellation, deadlines and failover. */
@NullMarked
package io.qwp.client.egress.internal;

import org.jspecify.annotations.NullMarked;
