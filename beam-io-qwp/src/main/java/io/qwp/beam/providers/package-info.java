/** The ways in for YAML, Python and Beam SQL, which all take the same options. */
@NullMarked
package io.qwp.beam.providers;

import org.jspecify.annotations.NullMarked;
