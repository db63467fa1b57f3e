package org.dvalin.model;

/** The accessibility of a member. */
public enum Access {
    PUBLIC,
    PROTECTED,
    PRIVATE
}
