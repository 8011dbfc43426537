/** Queries and their results. */
@NullMarked
package io.qwp.client.egress;

import org.jspecify.annotations.NullMarked;
