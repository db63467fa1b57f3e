package org.dvalin.inspect.verify;

/**
 * All errors of one kind in a file.
 *
 * @param check the kind of error
 * @param count the number of occurrences
 * @param example the first occurrence, with its location
 */
public record Finding(Check check, long count, String example) {}
