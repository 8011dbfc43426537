/** QWP's wire types, and values that have no counterpart in the JDK. */
@NullMarked
package io.qwp.client.types;

import org.jspecify.annotations.NullMarked;
