using System;

namespace Wits
{
    /// <summary>Owns memory of libwits, which only <see cref="Dispose"/> frees. Use it from one thread at a time.</summary>
    public abstract class NativeObject : IDisposable
    {
        IntPtr handle;

        internal NativeObject()
        {
        }

        /// <summary>For the functions in <see cref="Interop.Checked"/> and <see cref="Interop.Native"/>.</summary>
        public IntPtr Handle
        {
            get
            {
                if (IsDisposed)
                    throw new ObjectDisposedException(GetType().Name);
                return handle;
            }
            internal set { handle = value; }
        }

        public bool IsDisposed => handle == IntPtr.Zero;

        public void Dispose()
        {
            if (!IsDisposed)
                Destroy();
            handle = IntPtr.Zero;
        }

        internal abstract void Destroy();
    }
}
