/** Converts between Beam's fields and QuestDB's columns. Not API. */
@NullMarked
package io.qwp.beam.internal.types;

import org.jspecify.annotations.NullMarked;
