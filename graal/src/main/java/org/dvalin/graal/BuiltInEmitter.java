package org.dvalin.graal;

import com.oracle.svm.hosted.FeatureHandler;
import com.oracle.svm.hosted.FeatureImpl;
import com.oracle.svm.hosted.imagelayer.HostedImageLayerBuildingSupport;
import java.lang.reflect.Field;
import java.util.List;
import org.graalvm.nativeimage.hosted.Feature;

/** Disables the builder's own emitter. No option does that: {@code -g} enables both collecting and writing the data. */
final class BuiltInEmitter {
    private static final String FEATURE = "com.oracle.svm.hosted.image.NativeImageDebugInfoFeature";

    private BuiltInEmitter() {}

    static void disable(Feature.FeatureAccess access) {
        if (HostedImageLayerBuildingSupport.buildingImageLayer()) {
            throw DebugInfoFeature.createUnsupportedError("layered images");
        }
        List<Feature> features = getActiveFeatures(((FeatureImpl.FeatureAccessImpl) access));
        for (int i = 0; i < features.size(); i++) {
            if (features.get(i).getClass().getName().equals(FEATURE)) {
                // The builder is iterating over this list, which allows a replacement but no removal.
                features.set(i, new Feature() {});
                return;
            }
        }
        throw DebugInfoFeature.createUnsupportedError("this builder");
    }

    @SuppressWarnings("unchecked")
    private static List<Feature> getActiveFeatures(FeatureImpl.FeatureAccessImpl access) {
        try {
            Object handler = readField(FeatureImpl.FeatureAccessImpl.class, "featureHandler", access);
            return (List<Feature>) readField(FeatureHandler.class, "featureInstances", handler);
        } catch (ReflectiveOperationException e) {
            throw DebugInfoFeature.createUnsupportedError("this builder");
        }
    }

    private static Object readField(Class<?> owner, String name, Object instance) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(instance);
    }
}
