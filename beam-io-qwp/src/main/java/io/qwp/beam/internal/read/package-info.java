/** The steps of a read. Not API. */
@NullMarked
package io.qwp.beam.internal.read;

import org.jspecify.annotations.NullMarked;
