"""The kernels that the servers offer."""

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager


class OwnPythonFirst(KernelSpecManager):
    """Offers the user's kernels, except that `python3` is always the Python that has samekind."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name.lower() != NATIVE_KERNEL_NAME:
            return super().get_kernel_spec(kernel_name)
        # With no folder to look in, Jupyter takes the Python that it runs in.
        return KernelSpecManager(parent=self.parent, kernel_dirs=[]).get_kernel_spec(kernel_name)
