/** Settings and helpers that reads, writes and lookups share. Not API. */
@NullMarked
package io.qwp.beam.internal;

import org.jspecify.annotations.NullMarked;
