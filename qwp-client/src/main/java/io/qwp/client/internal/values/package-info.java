/** The rules for single values and names, which the sender and the connectors share. */
@NullMarked
package io.qwp.client.internal.values;

import org.jspecify.annotations.NullMarked;
