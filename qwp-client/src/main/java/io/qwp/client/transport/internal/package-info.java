/** Delivers connection events to the user's listeners, on a thread of their own. */
@NullMarked
package io.qwp.client.transport.internal;

import org.jspecify.annotations.NullMarked;
