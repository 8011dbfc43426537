/** Our client and its peers, with no engine around them. */
@NullMarked
package io.qwp.benchmarks.client;

import org.jspecify.annotations.NullMarked;
