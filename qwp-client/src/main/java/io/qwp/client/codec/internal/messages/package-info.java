/** Encodes query requests, and decodes the messages that clients and servers exchange. */
@NullMarked
package io.qwp.client.codec.internal.messages;

import org.jspecify.annotations.NullMarked;
