/** The steps of a point-in-time lookup. Not API. */
@NullMarked
package io.qwp.beam.internal.lookup;

import org.jspecify.annotations.NullMarked;
