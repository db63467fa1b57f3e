package org.dvalin.graal;

import org.graalvm.nativeimage.hosted.Feature;

/**
 * Makes {@code native-image -g} write its debug info with dvalin. The jar's {@code native-image.properties} enables it.
 *
 * <p>This class may be in a named module, which has no access to the builder's internals. It uses only the public API,
 * and delegates to {@link DebugInfoFeature} in an unnamed module.
 */
public final class DvalinFeature implements Feature {
    private final Feature delegate = new UnnamedModuleLoader().createFeature("org.dvalin.graal.DebugInfoFeature");

    @Override
    public String getDescription() {
        return "Writes the debug info with dvalin";
    }

    @Override
    public boolean isInConfiguration(IsInConfigurationAccess access) {
        return delegate.isInConfiguration(access);
    }

    @Override
    public void afterAnalysis(AfterAnalysisAccess access) {
        delegate.afterAnalysis(access);
    }

    @Override
    public void beforeImageWrite(BeforeImageWriteAccess access) {
        delegate.beforeImageWrite(access);
    }
}
