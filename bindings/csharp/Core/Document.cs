using System;
using static Wits.Interop.Checked;

namespace Wits
{
    /// <summary>A map in YAML's flow style, read for one call.</summary>
    sealed unsafe class Document : NativeObject
    {
        public Document(string flow)
        {
            IntPtr data;
            wits_data_create(null, &data);
            Handle = data;
            try
            {
                wits_data_add_flow(data, Constants.Root, null, flow);
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        internal override void Destroy() => wits_data_destroy(Handle);
    }
}
