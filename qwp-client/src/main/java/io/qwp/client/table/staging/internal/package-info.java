/**
 * Bounded writes that go to a table of their own first, and reach their target in one last step.
 */
@NullMarked
package io.qwp.client.table.staging.internal;

import org.jspecify.annotations.NullMarked;
