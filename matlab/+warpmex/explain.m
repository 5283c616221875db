function kernel = explain(varargin)
    % WARPMEX.EXPLAIN  Shows a kernel and how it is launched.
    %   WARPMEX.EXPLAIN(G) shows the kernel that would evaluate G, and WARPMEX.EXPLAIN() the last
    %   that ran. K = WARPMEX.EXPLAIN(...) returns a struct with Fused, Source, Registers,
    %   LocalBytes, SharedBytes, Block, Grid and Occupancy.
    %
    %   Example:
    %     warpmex.explain(abs(warpArray(1:10)).^4)
    %
    %   See also warpmex.stats, warpmex.lastlog.
    found = invoke__(warpArray(), 'explain', varargin{:});
    if nargout > 0
        kernel = found;
    elseif isempty(found.Fused)
        fprintf('Nothing is pending: the array is already evaluated.\n');
    else
        fprintf('fused      %s\n', found.Fused);
        fprintf('registers  %d, with %d bytes of local and %d of shared memory\n', ...
                found.Registers, found.LocalBytes, found.SharedBytes);
        fprintf('launch     %d blocks of %d, occupancy %.2f\n', found.Grid, found.Block, found.Occupancy);
        fprintf('source     %d lines, in the Source field of the result\n', nnz(found.Source == 10));
    end
end
