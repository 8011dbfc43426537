/** Queries: results, credit, cancellation, deadlines and failover. */
@NullMarked
package io.qwp.client.egress;

import org.jspecify.annotations.NullMarked;
