package org.dvalin.model.work;

/** A listener for the progress of a long job. It is called by one thread at a time. */
@FunctionalInterface
public interface Progress {
    /** A listener that ignores all reports. */
    Progress NONE = (stage, done, total) -> {};

    /**
     * Reports the progress of a stage.
     *
     * @param stage the stage name, such as "reading code"
     * @param done the number of completed steps
     * @param total the number of steps in the stage
     */
    void report(String stage, long done, long total);
}
