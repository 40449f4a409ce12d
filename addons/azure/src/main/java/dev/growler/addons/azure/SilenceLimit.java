package dev.growler.addons.azure;

import com.azure.core.exception.AzureException;
import com.azure.core.http.policy.AfterRetryPolicyProvider;
import com.azure.core.http.policy.HttpPipelinePolicy;
import java.util.concurrent.TimeoutException;

/** Gives a request up at its second time-out. Iceberg has no setting for Azure's four tries, which take nearly two minutes. */
public final class SilenceLimit implements AfterRetryPolicyProvider {
    private static final String TIMED_OUT = SilenceLimit.class.getName();

    @Override
    public HttpPipelinePolicy create() {
        return (request, next) -> next.process().onErrorMap(TimeoutException.class, timeout -> {
            if (request.getData(TIMED_OUT).isPresent()) {
                // With the time-out as its cause, it would be tried again.
                return new AzureException("The store did not answer");
            }
            request.setData(TIMED_OUT, true);
            return timeout;
        });
    }
}
