/** Rows as datagrams, with no acknowledgement. */
@NullMarked
package io.qwp.client.udp.internal;

import org.jspecify.annotations.NullMarked;
