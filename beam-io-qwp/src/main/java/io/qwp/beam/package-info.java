/** Reads and writes QuestDB tables from Apache Beam. Start at {@link io.qwp.beam.QwpIO}. */
@NullMarked
package io.qwp.beam;

import org.jspecify.annotations.NullMarked;
