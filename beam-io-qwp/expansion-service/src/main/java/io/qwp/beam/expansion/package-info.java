/** The expansion service that Python and YAML pipelines start. */
@NullMarked
package io.qwp.beam.expansion;

import org.jspecify.annotations.NullMarked;
