/** What the runnable programs share. */
@NullMarked
package io.qwp.examples;

import org.jspecify.annotations.NullMarked;
