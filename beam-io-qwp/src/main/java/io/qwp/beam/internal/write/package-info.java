/** The steps of a write. Not API. */
@NullMarked
package io.qwp.beam.internal.write;

import org.jspecify.annotations.NullMarked;
