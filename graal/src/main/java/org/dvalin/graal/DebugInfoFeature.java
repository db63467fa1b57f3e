package org.dvalin.graal;

import com.oracle.svm.core.SubstrateOptions;
import com.oracle.svm.core.util.UserError;
import org.graalvm.nativeimage.Platform;
import org.graalvm.nativeimage.hosted.Feature;

/**
 * The implementation of {@link DvalinFeature}.
 *
 * <p>This class must load in any GraalVM, to do nothing without {@code -g} and to reject unsupported versions. The two
 * internal methods that it calls have the same signatures from GraalVM 23.0 to 25.6.
 */
public final class DebugInfoFeature implements Feature {
    private static final String SUPPORTED_RELEASE = "25.0";

    @Override
    public boolean isInConfiguration(IsInConfigurationAccess access) {
        if (!SubstrateOptions.useDebugInfoGeneration()) {
            return false;
        }
        String version = System.getProperty("org.graalvm.version", "of unknown version");
        if (!(version + ".").startsWith(SUPPORTED_RELEASE + ".")) {
            throw createUnsupportedError("GraalVM " + version);
        }
        if (!Platform.includedIn(Platform.LINUX_AMD64.class)) {
            throw createUnsupportedError("this platform");
        }
        return true;
    }

    /**
     * At this point the builder's feature has created what both emitters need: mangled symbols and the data words for
     * gdb.
     */
    @Override
    public void afterAnalysis(AfterAnalysisAccess access) {
        BuiltInEmitter.disable(access);
    }

    @Override
    public void beforeImageWrite(BeforeImageWriteAccess access) {
        ImageDebugInfo.install(access);
    }

    static Error createUnsupportedError(String configuration) {
        return UserError.abort(
                "The dvalin feature does not support %s, only GraalVM %s on Linux x86-64. Remove its jar from the"
                        + " build, build with -g, and run `dvalin rewrite` on the image.",
                configuration, SUPPORTED_RELEASE);
    }
}
