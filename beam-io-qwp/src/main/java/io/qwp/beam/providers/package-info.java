/**
 * Makes the connector available to YAML, Python and Beam SQL, which all take the same options. Beam
 * finds these providers through {@code ServiceLoader}.
 */
@NullMarked
package io.qwp.beam.providers;

import org.jspecify.annotations.NullMarked;
