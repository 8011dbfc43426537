/**
 * Bounded writes that first go to a staging table, and reach their target in one final step. Not
 * API.
 */
@NullMarked
package io.qwp.client.table.staging.internal;

import org.jspecify.annotations.NullMarked;
