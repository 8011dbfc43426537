/** Rows as datagrams, with no acknowledgement. */
@NullMarked
package io.qwp.client.udp;

import org.jspecify.annotations.NullMarked;
